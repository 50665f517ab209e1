import { render } from "preact";
import { App } from "./app";
import "./style.css";

// A new run on the same port has a new key, and a change of fragment alone loads nothing.
addEventListener("hashchange", () => location.reload());
render(<App />, document.body);
