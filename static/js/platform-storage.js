// One request to the platform's storage. Whatever comes of it, the launch goes on: a cookie may serve instead.

const PATIENCE_MS = 4000;
const { target, origins, message, next } = JSON.parse(document.getElementById("storage").textContent);

function ask(resolve) {
  if (parent === window) return resolve();
  const frame = target === "_parent" ? parent : parent.frames[target];
  const id = String(Math.random());
  addEventListener("message", ({ origin, source, data }) => {
    if (source === frame && origins.includes(origin) && data?.message_id === id) resolve(data.value);
  });
  // The platform's own frame may still be loading.
  const send = () => origins.forEach((origin) => frame.postMessage({ ...message, message_id: id }, origin));
  send();
  setInterval(send, 400);
  setTimeout(resolve, PATIENCE_MS);
}

const value = await new Promise(ask).catch(() => null);
if (next) {
  location.replace(next);
} else {
  const form = document.querySelector("form");
  form.elements.stored.value = value ?? "";
  form.submit();
}
