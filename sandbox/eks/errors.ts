const STATUS = {
  InvalidParameterException: 400,
  InvalidRequestException: 400,
  ResourceLimitExceededException: 400,
  UnsupportedAvailabilityZoneException: 400,
  UnknownOperationException: 400,
  AccessDeniedException: 403,
  ResourceNotFoundException: 404,
  ResourceInUseException: 409,
  ThrottlingException: 429,
} as const;

/**
 * A refusal by the EKS API. The AWS provider retries for minutes on messages that hint at IAM's delays, such as
 * "does not exist" or "invalid principal", so the messages here avoid those words.
 */
export class EksError extends Error {
  readonly status: number;

  constructor(
    override readonly name: keyof typeof STATUS,
    message: string,
  ) {
    super(message);
    this.status = STATUS[name];
  }
}

/** Refuses the call as an invalid parameter, or as `name`, unless `condition` holds. */
export function check(
  condition: unknown,
  message: string,
  name: EksError['name'] = 'InvalidParameterException',
): asserts condition {
  if (!condition) throw new EksError(name, message);
}

export function found<T>(value: T | undefined, what: string): T {
  check(value !== undefined, `No ${what}.`, 'ResourceNotFoundException');
  return value;
}
