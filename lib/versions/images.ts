export const AMI_FAMILIES = ['al2023', 'bottlerocket', 'al2'] as const;
export type AmiFamily = (typeof AMI_FAMILIES)[number];

type Accelerator = 'none' | 'nvidia' | 'neuron';
type Architecture = 'x86_64' | 'arm64';

export interface Hardware {
  readonly architecture: Architecture;
  readonly accelerator: Accelerator;
}

const AMI_TYPES: Record<AmiFamily, Record<Architecture, Partial<Record<Accelerator, string>>>> = {
  al2023: {
    x86_64: { none: 'AL2023_x86_64_STANDARD', nvidia: 'AL2023_x86_64_NVIDIA', neuron: 'AL2023_x86_64_NEURON' },
    arm64: { none: 'AL2023_ARM_64_STANDARD', nvidia: 'AL2023_ARM_64_NVIDIA' },
  },
  bottlerocket: {
    x86_64: { none: 'BOTTLEROCKET_x86_64', nvidia: 'BOTTLEROCKET_x86_64_NVIDIA', neuron: 'BOTTLEROCKET_x86_64' },
    arm64: { none: 'BOTTLEROCKET_ARM_64', nvidia: 'BOTTLEROCKET_ARM_64_NVIDIA' },
  },
  al2: {
    x86_64: { none: 'AL2_x86_64', nvidia: 'AL2_x86_64_GPU', neuron: 'AL2_x86_64_GPU' },
    arm64: { none: 'AL2_ARM_64' },
  },
};

/** Reads EC2's naming scheme, so that a family newer than the kit works too: `g` after the generation is Graviton. */
export function hardwareOf(instanceType: string): Hardware {
  const nvidia = /^(p|gr?)\d/.test(instanceType) && !instanceType.startsWith('g4ad.');
  return {
    architecture: /^([a-z]+\d+g|a1\.|p\d+e-gb)/.test(instanceType) ? 'arm64' : 'x86_64',
    accelerator: nvidia ? 'nvidia' : /^(inf|trn)\d/.test(instanceType) ? 'neuron' : 'none',
  };
}

export function amiTypeFor(family: AmiFamily, { architecture, accelerator }: Hardware): string | undefined {
  return AMI_TYPES[family][architecture][accelerator];
}

/** The Xen families are a closed set; everything newer runs on Nitro. */
export function isNitro(instanceType: string): boolean {
  return !/^(m[1-4]|t[12]|c[134]|r[34]|x1e?|d2|h1|i[23]|f1|g3s?|p[23])\.(?!metal)/.test(instanceType);
}

interface ImageChoice {
  readonly amiFamily: AmiFamily;
  readonly instanceTypes: readonly string[];
  readonly version: string;
  readonly releaseVersion?: string;
}

/** The public SSM parameter with the id of EKS's image: of the release, or else the newest. */
export function imageParameter({ amiFamily, instanceTypes, version, releaseVersion }: ImageChoice): string {
  const { architecture, accelerator } = hardwareOf(instanceTypes[0] ?? '');
  // Amazon Linux's releases are like 1.36.1-20260101, and Bottlerocket's like 1.50.0-0123abcd.
  const [number, date] = releaseVersion?.split('-') ?? [];
  if (amiFamily === 'bottlerocket') {
    const variant = `aws-k8s-${version}${accelerator === 'nvidia' ? '-nvidia' : ''}`;
    return `/aws/service/bottlerocket/${variant}/${architecture}/${number ?? 'latest'}/image_id`;
  }
  const variant = accelerator === 'none' ? 'standard' : accelerator;
  const suffix = accelerator !== 'none' ? '-gpu' : architecture === 'arm64' ? '-arm64' : '';
  const [folder, name] =
    amiFamily === 'al2023'
      ? [`amazon-linux-2023/${architecture}/${variant}`, `amazon-eks-node-al2023-${architecture}-${variant}`]
      : [`amazon-linux-2${suffix}`, `amazon-eks${suffix}-node`];
  const release = date ? `${name}-${version}-v${date}` : 'recommended';
  return `/aws/service/eks/optimized-ami/${version}/${folder}/${release}/image_id`;
}
