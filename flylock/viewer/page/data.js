// The files and frames of docs/viewer.md, decoded.

const COUNT_BITS = 4;

async function fetched(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status})`);
  return response;
}

export const loadJson = async (name) => (await fetched(name)).json();

async function unpacked(name) {
  return new Response((await fetched(name)).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export function decodeFrames(buffer) {
  const frames = [];
  for (let at = 0; at < buffer.byteLength; ) {
    const [textBytes, length] = new Uint32Array(buffer, at, 2);
    const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, at + 8, textBytes)));
    const words = new Uint32Array(buffer, at + 8 + textBytes, length);
    let neuron = 0;
    frame.fired = words.map((word) => (neuron += word >>> COUNT_BITS));
    frame.spikesOf = (index) => (words[frame.fired.indexOf(index)] ?? 0) % 2 ** COUNT_BITS;
    frames.push(frame);
    at += 8 + textBytes + 4 * length;
  }
  return frames;
}

export const loadChunk = async (number) => decodeFrames(await unpacked(`frames-${String(number).padStart(5, "0")}.bin`));

export async function loadNeurons(facts) {
  const buffer = await unpacked("neurons.bin");
  const { count } = facts;
  const kinds = new Uint32Array(buffer, 8 * count, count);
  const sides = new Uint32Array(buffer, 12 * count, count);
  const regions = new Uint8Array(buffer, 22 * count, count);
  const ids = new BigInt64Array(buffer, 0, count);
  let partners;
  return {
    ...facts,
    ids,
    kinds,
    places: Float32Array.from(new Int16Array(buffer, 16 * count, 3 * count), (each) => each / 2 ** 14),
    name: (index) => `${facts.types[kinds[index]] || "untyped"} ${facts.sides[sides[index]]} ${ids[index]}`.replace("  ", " "),
    region: (index) => facts.regions[regions[index]],
    async strongest(index, direction) {
      partners ??= unpacked("partners.bin").then((each) => new Int32Array(each));
      const table = await partners;
      const first = (direction * count + index) * facts.partners;
      const others = [...table.subarray(first, first + facts.partners)];
      return others
        .map((neuron, rank) => ({ neuron, synapses: table[table.length / 2 + first + rank] }))
        .filter((each) => each.synapses);
    },
  };
}
