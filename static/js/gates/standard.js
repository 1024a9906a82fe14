// A standard platform takes the start message as a form post. The quiz gets a tab of its own, so that this one films on.

export function connect({ url }) {
  const form = document.getElementById("start-quiz");
  const warn = (event) => event.preventDefault();
  return {
    layout(sitting) {
      (sitting ? addEventListener : removeEventListener)("beforeunload", warn);
    },
    open({ jwt }) {
      form.action = url;
      form.elements.JWT.value = jwt;
    },
    renew() {},
  };
}
