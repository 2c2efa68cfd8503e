import { addClusters, synthesize } from './stacks';

// Adds two stacks for each cluster in eks.yaml, or in the file that EKS_KIT_CONFIG names.
synthesize((app) => addClusters(app));
