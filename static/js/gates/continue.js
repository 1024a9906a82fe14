const button = document.getElementById("continue");
button.onclick = () => parent.postMessage({ subject: "sameface.continue" }, button.dataset.origin);
