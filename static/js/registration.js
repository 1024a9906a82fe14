// Tells the LMS that dynamic registration is over. The message holds nothing private, and the standard sends it to "*".
document.getElementById("close").addEventListener("click", () => {
  (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
