// The engine in Python. Like the local one, `ask` takes {restart, ...input} and gives {v, outputs}.

export const bytesOf = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

export async function remoteEngine(circuit) {
  const socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
  let [waiting, ending] = [null, null];
  const next = () => new Promise((resolve, reject) => (ending ? reject(ending) : (waiting = { resolve, reject })));
  socket.onopen = socket.onmessage = (event) => waiting.resolve(event.data);
  socket.onclose = ({ reason }) => waiting.reject((ending = new Error(reason || "The server has gone")));
  await next();
  return {
    where: "in Python",
    close: () => socket.close(),
    async ask({ restart, ...request }) {
      if (!ending) socket.send(JSON.stringify(restart ? { ...request, model: circuit.file } : request));
      const answer = JSON.parse(await next());
      const outputs = answer.outputs.map((each) => (each === "-inf" ? -Infinity : Number(each)));
      return { ...answer, outputs, v: new Float32Array(bytesOf(answer.v).buffer) };
    },
  };
}
