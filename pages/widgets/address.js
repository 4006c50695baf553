// The browser's half of address.py.
const PREFIX = "wordshap-typed-";

function sorted(query) {
  const parameters = new URLSearchParams(query);
  parameters.sort();
  return parameters.toString();
}

function keep(token, typed) {
  // When the tab's storage is full, earlier texts make room for this one.
  const earlier = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
  do {
    try {
      return sessionStorage.setItem(PREFIX + token, typed);
    } catch {
      sessionStorage.removeItem(earlier.at(-1));
    }
  } while (earlier.pop());
}

export default function ({ data, setTriggerValue }) {
  if (data.wanted) {
    const typed = sessionStorage.getItem(PREFIX + data.wanted);
    setTriggerValue("found", { token: data.wanted, typed });
    return;
  }
  if (data.token) keep(data.token, data.typed);
  // If the user has gone elsewhere since the server answered, that entry is not ours to replace.
  const isSameEntry =
    location.pathname.endsWith(data.path) && sorted(location.search) === sorted(data.replaced);
  if (isSameEntry) history.replaceState(history.state, "", `?${data.query}`);
}
