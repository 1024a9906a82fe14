// LTI messages travel as forms that the browser posts for the user.
document.querySelector("form").submit();
