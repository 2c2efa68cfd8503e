// Preloaded into a measured process, to say in PROBE_FILE what it has used.
process.on('exit', () => {
  const report = { peakBytes: process.resourceUsage().maxRSS * 1024, modules: Object.keys(require.cache) };
  require('node:fs').writeFileSync(process.env.PROBE_FILE, JSON.stringify(report));
});
