// Preloaded into each measured process, to report what it used on descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
