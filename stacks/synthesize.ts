import { App } from 'cdktf';
import { ConfigError } from '../lib/files/problems';
import { withoutTokenTraces } from '../lib/terraform/token-traces';

/** Makes an app, lets `define` add to it, and synthesizes. Mistakes in the config are printed without a stack trace. */
export function synthesize(define: (app: App) => unknown): void {
  try {
    const app = new App({ stackTraces: false });
    withoutTokenTraces(() => {
      define(app);
      app.synth();
    });
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
