// The service worker shows each push, and answers a press on it. It handles no page's requests.

const whole = (path) => self.registration.scope + path.slice(1);

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const notice = event.notification.data;
  event.waitUntil(event.action === "stop" ? stop(notice) : open(whole(notice.path)));
});

// A notice takes the place of the last about its match. A repeat makes no sound.
async function show(notice) {
  const shown = await self.registration.getNotifications({ tag: notice.path });
  await self.registration.showNotification(notice.title, {
    body: notice.body,
    tag: notice.path,
    renotify: !shown.some((each) => each.data?.id === notice.id),
    icon: whole("/icon.png"),
    actions: [{ action: "stop", title: notice.stop_label }],
    data: notice,
  });
}

// Either step is enough, so one may fail.
function stop(notice) {
  const unsubscribed = self.registration.pushManager.getSubscription().then((own) => own?.unsubscribe());
  return Promise.allSettled([fetch(whole(notice.stop), { method: "POST" }), unsubscribed]);
}

async function open(url) {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find((each) => each.url.split(/[?#]/)[0] === url);
  return tab ? tab.focus() : self.clients.openWindow(url);
}
