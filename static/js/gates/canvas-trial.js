// If the camera's tab has not sent this one on to the quiz by now, it is not filming, or not even running.
setTimeout(() => {
  document.getElementById("trying").hidden = true;
  document.getElementById("stops").hidden = false;
  document.querySelector("#stops h1").focus();
}, 10_000);
