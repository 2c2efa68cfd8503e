import type { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { Construct } from 'constructs';
import { fail } from '../files/problems';
import { byText } from '../model/fields';
import type { ChartModel } from '../model/workloads/charts';
import { nameIn } from '../terraform/addresses';
import { RawBlock } from '../terraform/blocks';
import { expression, text } from '../terraform/text';
import { sensitiveVariable } from './variables';

interface Login {
  readonly url: string;
  readonly username: string;
  readonly password: string;
}

/** Logins to OCI registries. They go to the provider, whose settings are in neither plan nor state. */
export class Registries extends Construct {
  private readonly logins = new Map<string, Login>();

  constructor(
    scope: Construct,
    private readonly helm: HelmProvider,
  ) {
    super(scope, 'Registries');
  }

  logInFor({ source, place }: ChartModel): void {
    if (!('repository' in source) || !source.repository.startsWith('oci://')) return;
    const { credentials, ecrRegion } = source;
    const url = text(`oci://${new URL(source.repository).host}`);
    const login = credentials
      ? {
          url,
          username: text(credentials.username),
          password: expression(sensitiveVariable(this, credentials.password.variable)),
        }
      : ecrRegion && this.ecrLogin(url, ecrRegion);
    if (!login) return;
    if (JSON.stringify(this.logins.get(url) ?? login) !== JSON.stringify(login)) {
      fail(
        place,
        `Another chart has other credentials for ${url}.`,
        'Helm keeps one login for a registry; use the same.',
      );
    }
    this.logins.set(url, login);
    this.helm.registries = [...this.logins.values()].sort((a, b) => byText(a.url, b.url));
  }

  /** An ephemeral token, fetched anew by each plan and apply. */
  private ecrLogin(url: string, region: string): Login {
    const name = nameIn(this, region);
    if (!this.node.tryFindChild(name)) {
      new RawBlock(this, name, { ephemeral: { aws_ecr_authorization_token: { [name]: { region } } } });
    }
    const token = `ephemeral.aws_ecr_authorization_token.${name}`;
    return { url, username: expression(`${token}.user_name`), password: expression(`${token}.password`) };
  }
}
