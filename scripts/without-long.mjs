/**
 * protobufjs uses long.js if it finds it, and long.js compiles WebAssembly as it loads, which a strict content
 * security policy reports. Our 64-bit fields are times and counts, so this esbuild plugin leaves it out.
 */
export const withoutLong = {
  name: 'without-long',
  setup(build) {
    build.onLoad({ filter: /node_modules[\\/]long[\\/]/ }, () => ({ contents: 'module.exports = null;' }));
  },
};
