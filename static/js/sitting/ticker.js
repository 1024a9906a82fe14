// A worker's timer keeps its pace in a hidden tab. The page's own loses up to every other second in Firefox.
setInterval(() => postMessage(null), 1000);
postMessage(null);
