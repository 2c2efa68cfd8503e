import { join } from 'node:path';
import { toolDirectory } from '../../sandbox';
import { run } from '../support/run';

test('actionlint accepts the example workflow', async () => {
  const actionlint = join(await toolDirectory('actionlint'), 'actionlint');
  expect(await run(actionlint, ['examples/github-actions/eks.yml'])).toMatchObject({ code: 0, output: '' });
});
