import { releaseParameter } from '../../sandbox/aws/ami-releases';
import { Faults } from '../../sandbox/eks/faults';
import { startUpdate } from '../../sandbox/eks/jobs';

it('refuses only the calls that match a fault, as many times as it says', () => {
  const faults = new Faults();
  faults.add({ operation: 'UpdateAddon', resource: 'core', effect: 'throttle', times: 2 });
  const call = (operation: string, resource: string) => () => faults.apply(operation, resource, () => 'served');
  expect([call('UpdateAddon', 'vpc-cni')(), call('DeleteAddon', 'coredns')()]).toEqual(['served', 'served']);
  expect(call('UpdateAddon', 'coredns')).toThrow(expect.objectContaining({ name: 'ThrottlingException', status: 429 }));
  expect(call('UpdateAddon', 'coredns')).toThrow('Rate exceeded');
  expect(call('UpdateAddon', 'coredns')()).toBe('served');
});

it('fails the job of one call without doing its work, and not the next', async () => {
  jest.spyOn(console, 'error').mockImplementation();
  const faults = new Faults();
  faults.add({ operation: 'UpdateClusterVersion', effect: 'fail' });
  const work = jest.fn();
  const outcome = async () => {
    const subject = { updates: new Map(), description: { status: 'ACTIVE' }, job: undefined };
    const { update } = faults.apply('UpdateClusterVersion', undefined, () =>
      startUpdate(subject, 'VersionUpdate', work),
    );
    await subject.job;
    return [update.status, work.mock.calls.length];
  };
  expect([await outcome(), await outcome()]).toEqual([
    ['Failed', 0],
    ['Successful', 1],
  ]);
});

it('publishes no release of Amazon Linux 2 after 1.32', () => {
  const al2 = (version: string) =>
    releaseParameter(`/aws/service/eks/optimized-ami/${version}/amazon-linux-2/recommended/release_version`);
  expect([al2('1.32'), al2('1.33')]).toEqual(['1.32.0-20000101', undefined]);
});
