const UNUSED = /node_modules[\\/](long[\\/]|protobufjs[\\/]src[\\/](rpc|util[\\/](aspromise|eventemitter|float))\.js$)/;

/**
 * An esbuild plugin that leaves out what protobufjs loads but our messages never need: services, floats and long.js.
 * The last compiles WebAssembly as it loads, which a strict content security policy reports, and our 64-bit fields are
 * only times and counts.
 */
export const leanProtobuf = {
  name: 'lean-protobuf',
  setup(build) {
    build.onLoad({ filter: UNUSED }, () => ({ contents: 'module.exports = null;' }));
  },
};
