/** Python. moto lets a policy be of any size. The limits are those of "IAM and AWS STS quotas". */
export const IAM_REPAIRS = `
from moto.iam.exceptions import LimitExceededException
from moto.iam.models import IAMBackend

create_policy = IAMBackend.create_policy
create_policy_version = IAMBackend.create_policy_version
put_role_policy = IAMBackend.put_role_policy


def check_size(documents, limit, what):
    size = sum(len("".join((document or "").split())) for document in documents)
    if size > limit:
        raise LimitExceededException(f"Cannot exceed quota for {what}: {limit}. This has {size} characters.")


def create_small_policy(self, description, path, policy_document, *rest, **named):
    check_size([policy_document], 6144, "PolicySize")
    return create_policy(self, description, path, policy_document, *rest, **named)


def create_small_policy_version(self, policy_arn, policy_document, *rest, **named):
    check_size([policy_document], 6144, "PolicySize")
    return create_policy_version(self, policy_arn, policy_document, *rest, **named)


def put_small_role_policy(self, role_name, policy_name, policy_json):
    policies = {**self.get_role(role_name).policies, policy_name: policy_json}
    check_size(policies.values(), 10240, f"the inline policies of the role {role_name}")
    put_role_policy(self, role_name, policy_name, policy_json)


IAMBackend.create_policy = create_small_policy
IAMBackend.create_policy_version = create_small_policy_version
IAMBackend.put_role_policy = put_small_role_policy
`;
