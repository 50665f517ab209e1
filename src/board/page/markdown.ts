import MarkdownIt, { type Token } from "markdown-it";
import { TASK_MENTION } from "../../commands/tasks/mentions";

/** Raw HTML stays text, an image becomes a link to it, and only an http(s) address becomes a link at all. */
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("image");
markdown.validateLink = (url): boolean => /^https?:\/\//i.test(url);
// Otherwise README.md would be a site.
markdown.linkify.set({ fuzzyLink: false });

/** Marks that belong to a glob or a file's name, which agents often write without backticks. */
const IN_PATH = /(?<=\/)\*+(?=[/.]\S)|(?<!\S)\*+(?=\.\w|\/\*)|__\w+__(?=\.\w)/y;

markdown.inline.ruler.before("emphasis", "paths", (state, silent) => {
  IN_PATH.lastIndex = state.pos;
  const [marks] = IN_PATH.exec(state.src) ?? [];
  if (!marks) return false;
  if (!silent) state.pending += marks;
  state.pos += marks.length;
  return true;
});

markdown.core.ruler.push("for the board", ({ tokens }) => {
  // The page's policy allows no inline style, which is how a table's cells are aligned.
  for (const token of tokens)
    if (token.attrGet("style")) token.attrs = [["class", String(token.attrGet("style")).replace(":", "-")]];
  for (const token of tokens.flatMap(({ children }) => children ?? []))
    if (token.type === "link_open") token.attrs?.push(["target", "_blank"], ["rel", "noopener noreferrer"]);
});

markdown.renderer.rules.text = (tokens: Token[], index: number): string => {
  const { content = "" } = tokens[index] ?? {};
  const isInLink =
    tokens.findLast(({ type }, at) => at < index && type.startsWith("link_"))?.type === "link_open";
  const html = markdown.utils.escapeHtml(content);
  return isInLink
    ? html
    : html.replace(TASK_MENTION, '<button type="button" class="plain" data-task="$1">#$1</button>');
};

/** Safe to put in the page. */
export function toHtml(text: string): string {
  return markdown.render(text);
}
