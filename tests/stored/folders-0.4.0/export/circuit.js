// A saved circuit, read from its safetensors file.

const KINDS = { F32: Float32Array, F64: Float64Array, I32: Int32Array, I64: BigInt64Array };

export async function loadCircuit(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} could not be loaded`);
  const bytes = await response.arrayBuffer();
  const start = 8 + Number(new DataView(bytes).getBigUint64(0, true));
  const { __metadata__: metadata, ...entries } = JSON.parse(new TextDecoder().decode(bytes.slice(8, start)));
  const stored = (name) => new KINDS[entries[name].dtype](bytes.slice(...entries[name].data_offsets.map((at) => start + at)));
  const array = (name) => (entries[name].dtype === "I64" ? Int32Array.from(stored(name), Number) : stored(name));
  const roles = Object.keys(entries).filter((name) => name.startsWith("roles."));
  return {
    ...JSON.parse(metadata.about),
    file,
    array,
    ids: stored("ids"),
    roles: Object.fromEntries(roles.sort().map((name) => [name.slice("roles.".length), array(name)])),
  };
}
