# Copy this to .github/workflows/. docs/ci.md describes the roles that it needs.
name: EKS

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main]

permissions: {}

# A new push ends the plan of the old one. A deploy is never cut short.
concurrency:
  group: eks-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  AWS_REGION: eu-central-1
  TERRAFORM_VERSION: 1.15.5

jobs:
  plan:
    # A fork's code must not run with a role that reads state and Secrets.
    if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: ${{ env.TERRAFORM_VERSION }}
          # The wrapper changes Terraform's exit codes, and copies each plan into the job's outputs.
          terraform_wrapper: false
      - run: npm ci
      - run: npx --no -- eks-kit validate
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.CI_PLAN_ROLE_ARN }}
          aws-region: ${{ env.AWS_REGION }}
      - name: Plan
        env:
          ALLOWED: ${{ contains(github.event.pull_request.labels.*.name, 'allow-destructive') }}
        run: |
          flags=(--markdown)
          [ "$ALLOWED" = true ] || flags+=(--fail-on destructive)
          npx --no -- eks-kit plan "${flags[@]}" > "$RUNNER_TEMP/plan.md"
      - name: Comment
        # Also after a failure, so that the plan of an earlier push does not stay.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
        run: |
          comment="$RUNNER_TEMP/plan.md"
          [ -s "$comment" ] || echo "No plan could be made. The job's log says why." > "$comment"
          printf '\nFor %s.\n' "$COMMIT" >> "$comment"
          gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file "$comment" --edit-last --create-if-none

  deploy:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    # The deploy role trusts only this environment.
    environment: production
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: ${{ env.TERRAFORM_VERSION }}
          terraform_wrapper: false
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.CI_DEPLOY_ROLE_ARN }}
          aws-region: ${{ env.AWS_REGION }}
          # Rolling nodes can take longer than the default hour. The role's maximum session must allow this.
          role-duration-seconds: 14400
      - run: npx --no -- cdktf deploy '*' --auto-approve --parallelism 4
