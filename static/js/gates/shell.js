// Sameface's side of the shell in docs/gate-protocol.md. Every gate's module exports a `connect` of this shape.

export function connect({ origin }, { onEnd }) {
  const tell = (subject, fields) => parent.postMessage({ subject: `sameface.${subject}`, ...fields }, origin);
  let unsent = null;
  addEventListener("message", (event) => {
    if (event.origin === origin && event.source === parent && event.data?.subject === "sameface.end") onEnd();
  });
  return {
    /** The quiz is under way, or is not (or no longer). */
    layout(sitting) {
      document.body.classList.toggle("compact", sitting);
      tell("layout", { size: sitting ? "compact" : "full" });
    },
    /** A sitting has opened or resumed. After a long silence, there is no lease until frames arrive again. */
    open({ jwt }, lease) {
      unsent = jwt;
      if (lease) this.renew(lease);
    },
    /** A page that came in answer to the launch cannot be reloaded. */
    reload: () => (location.pathname.endsWith("/sit/") ? location.reload() : tell("relaunch")),
    renew(lease) {
      if (unsent) tell("start", { jwt: unsent, lease });
      else tell("lease", { lease });
      unsent = null;
    },
  };
}
