import { stringify } from 'yaml';
import { BASE, warningsOf } from '../support/config';

const warningsFor = (clusters) => warningsOf(stringify({ defaults: BASE, clusters }));
const supplied = { vpcId: 'vpc-01234567', subnetIds: ['subnet-01234567', 'subnet-89abcdef'] };

test('a range inside another is a warning at its line, which names both', () => {
  expect(warningsFor({ a: {}, b: { network: { cidr: '10.0.16.0/20' } } })).toEqual([
    expect.stringMatching(/^eks.yaml:11: clusters.b.network.cidr: .*10.0.16.0\/20 overlaps that of a \(10.0.0.0\/16\)/),
  ]);
});

test('neighbouring ranges, one pod range for all, and VPCs made elsewhere are not', () => {
  const podCidr = '100.64.0.0/16';
  expect(
    warningsFor({
      a: { network: { podCidr } },
      b: { network: { cidr: '10.1.0.0/16', podCidr } },
      c: { network: supplied },
      d: { existing: true, nodeGroups: { default: false } },
    }),
  ).toEqual([]);
});
