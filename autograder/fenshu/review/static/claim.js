// Keeps this answer from other markers while its page is open and in use.
"use strict";

const RENEW_MS = 20_000;
const MAX_IDLE_MS = 10 * 60_000;

function holdClaim(notice) {
  let lastUse = Date.now();
  const renew = async () => {
    if (Date.now() - lastUse > MAX_IDLE_MS) return;
    const reply = await post(notice.dataset.renew, {});
    if (reply.problem) return;
    notice.hidden = !reply.holder;
    notice.querySelector("b").textContent = reply.holder;
  };
  const use = () => {
    const wasIdle = Date.now() - lastUse > MAX_IDLE_MS;
    lastUse = Date.now();
    if (wasIdle) renew();
  };
  for (const type of ["keydown", "pointermove", "pointerdown", "scroll"]) addEventListener(type, use);
  setInterval(renew, RENEW_MS);
  addEventListener("pageshow", (event) => event.persisted && renew());
  addEventListener("pagehide", () => navigator.sendBeacon(notice.dataset.release));
}

holdClaim(document.querySelector("#claim"));
