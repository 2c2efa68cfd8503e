// Preloaded into a measured process, to say in PROBE_FILE what it has used.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');

process.on('exit', () => {
  // On Linux, maxRSS starts at the size of the parent process.
  const peak = existsSync('/proc/self/status')
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1])
    : process.resourceUsage().maxRSS;
  writeFileSync(
    process.env.PROBE_FILE,
    JSON.stringify({ peakBytes: peak * 1024, modules: Object.keys(require.cache) }),
  );
});
