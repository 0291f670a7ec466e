// The step on WebGPU: one thread for each neuron.

const GROUP = 64;
const shader = (saturates) => `
  struct Neuron { a: f32, k: f32, b: f32, u: f32 }
  @group(0) @binding(0) var<storage> starts: array<i32>;
  @group(0) @binding(1) var<storage> pre: array<i32>;
  @group(0) @binding(2) var<storage> weights: array<f32>;
  @group(0) @binding(3) var<storage> neurons: array<Neuron>;
  @group(0) @binding(4) var<storage> before: array<f32>;
  @group(0) @binding(5) var<storage, read_write> after: array<f32>;

  @compute @workgroup_size(${GROUP})
  fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = id.x;
    if (at >= arrayLength(&neurons)) { return; }
    var m = 0.0;
    for (var edge = starts[at]; edge < starts[at + 1]; edge++) { m += weights[edge] * before[pre[edge]]; }
    let own = neurons[at];
    let x = own.k * m + own.b + own.u;
    after[at] = mix(before[at], ${saturates ? "x / (1.0 + abs(x))" : "x"}, own.a);
  }`;

/** Null where there is no WebGPU, or the connections do not fit one of its buffers. */
export async function gpuStepper({ starts, pre, weights }, { a, k, b, saturates }) {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device || weights.byteLength > device.limits.maxStorageBufferBindingSize) return null;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const upload = (array) => {
    const buffer = device.createBuffer({ size: Math.max(4, array.byteLength), usage: STORAGE | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, array);
    return buffer;
  };
  const neurons = Float32Array.from({ length: 4 * a.length }, (_, at) => [a, k, b, b][at % 4][at >> 2]);
  const fixed = [starts, pre, weights, neurons].map(upload);
  const states = [a, a].map(upload);
  const result = device.createBuffer({ size: a.byteLength, usage: MAP_READ | COPY_DST });
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module: device.createShaderModule({ code: shader(saturates) }) } });
  const turns = [states, states.toReversed()].map((pair) =>
    device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [...fixed, ...pair].map((buffer, binding) => ({ binding, resource: { buffer } })) }),
  );
  return {
    where: "in this browser, on WebGPU",
    close: () => device.destroy(),
    async steps(v, u, count) {
      u.forEach((input, at) => (neurons[4 * at + 3] = input));
      device.queue.writeBuffer(fixed[3], 0, neurons);
      device.queue.writeBuffer(states[0], 0, v);
      const commands = device.createCommandEncoder();
      const pass = commands.beginComputePass();
      pass.setPipeline(pipeline);
      for (let step = 0; step < count; step++) {
        pass.setBindGroup(0, turns[step % 2]);
        pass.dispatchWorkgroups(Math.ceil(a.length / GROUP));
      }
      pass.end();
      commands.copyBufferToBuffer(states[count % 2], 0, result, 0, a.byteLength);
      device.queue.submit([commands.finish()]);
      await result.mapAsync(GPUMapMode.READ);
      const after = new Float32Array(result.getMappedRange().slice());
      result.unmap();
      return after;
    },
  };
}
