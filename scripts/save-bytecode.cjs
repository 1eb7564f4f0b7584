// Preloaded by the build into runs of the command, to keep the bytecode of whatever they executed.
process.on('txcript:compiled', (script, path) => {
  process.on('exit', () => require('node:fs').writeFileSync(path, script.createCachedData()));
});
