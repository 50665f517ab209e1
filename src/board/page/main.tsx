import { render } from "preact";
import { fetchSession } from "./api";
import { App } from "./app";
import { guardClicks } from "./clicks";
import { Problem } from "./forms";
import { startKeeping } from "./kept";
import { describeTrouble } from "./use-live";
import "./style.css";

// A new run on the same port has a new key, and a change of fragment alone loads nothing.
addEventListener("hashchange", () => location.reload());

guardClicks();

fetchSession().then(
  (session) => {
    startKeeping(session.drafts);
    render(<App session={session} />, document.body);
  },
  (error: unknown) => render(<Problem class="banner" text={describeTrouble(error)} />, document.body),
);
