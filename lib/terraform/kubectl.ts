import { TerraformDataSource, TerraformProvider, TerraformResource, type TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';

// alekc/kubectl has no prebuilt binding. These classes take arguments under their Terraform names.

type Arguments = Readonly<Record<string, unknown>>;

const terraformGeneratorMetadata = { providerName: 'kubectl', providerVersion: '2.1.3' };

export class KubectlProvider extends TerraformProvider {
  constructor(
    scope: Construct,
    id: string,
    private readonly config: Arguments & { readonly alias?: string },
  ) {
    super(scope, id, {
      terraformResourceType: 'kubectl',
      terraformProviderSource: 'alekc/kubectl',
      terraformGeneratorMetadata,
    });
    // As overrides, because CDKTF would change the case of the keys in exec.env.
    for (const [key, value] of Object.entries(config)) this.addOverride(key, value);
  }

  override get alias(): string | undefined {
    return this.config.alias;
  }
}

/** One Kubernetes object. Change it with `addOverride`. */
export class KubectlManifest extends TerraformResource {
  constructor(
    scope: Construct,
    id: string,
    private readonly config: TerraformMetaArguments & { readonly arguments: Arguments },
  ) {
    super(scope, id, { ...config, terraformResourceType: 'kubectl_manifest', terraformGeneratorMetadata });
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { ...this.config.arguments };
  }
}

export class KubectlServerVersion extends TerraformDataSource {
  constructor(scope: Construct, id: string, config: TerraformMetaArguments) {
    super(scope, id, { ...config, terraformResourceType: 'kubectl_server_version', terraformGeneratorMetadata });
  }
}
