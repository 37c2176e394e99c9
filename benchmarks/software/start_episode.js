// Start one MiniWoB++ episode, and return its instruction.
(seed) => {
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 2 ** 31 - 1; // the longest timer there is: a model may think
  core.startEpisodeReal();

  // The scoreboard is no part of the task, and would tell the model whether it was right.
  core.clearTimer();
  core.hideDisplay();
  document.getElementById("click-canvas").style.display = "none";

  // One attempt only: the page would offer a new episode after this one.
  core.cover_div.onclick = null;
  core.cover_div.style.cursor = "default";
  core.cover_div.textContent = "Episode over";

  const query = core.getUtterance();
  return query.utterance ?? query;
}
