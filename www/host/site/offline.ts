// The page's side of www/offline: it says which files have been used, and offers a new release.

export async function keepOffline(offer: HTMLElement): Promise<void> {
  const workers = navigator.serviceWorker;
  // Registering again would bring back a worker that has just retired. The browser looks for releases by itself.
  const registration = await (workers.controller ? workers.ready : workers.register("service-worker.js"));
  let hasRelease = registration.active !== null;
  workers.addEventListener("controllerchange", () => {
    // Every open tab moves on, so that none mixes two releases. Their work is in storage.
    if (hasRelease) location.reload();
    hasRelease = true;
  });

  const offerIfWaiting = () => (offer.hidden = !(registration.waiting && registration.active));
  const watchInstalling = () => registration.installing?.addEventListener("statechange", offerIfWaiting);
  registration.addEventListener("updatefound", watchInstalling);
  watchInstalling();
  offerIfWaiting();
  offer.querySelector("button")!.addEventListener("click", () => registration.waiting?.postMessage("take over"));

  // On a first visit, files arrive before the service worker can see them.
  if (!workers.controller) {
    const { active } = await workers.ready;
    active!.postMessage([location.href]);
    new PerformanceObserver((loaded) => active!.postMessage(loaded.getEntries().map(({ name }) => name))).observe({ type: "resource", buffered: true });
  }
}
