/** Locking in S3 and ephemeral values need it. */
export const TERRAFORM_VERSIONS = '>= 1.11';
