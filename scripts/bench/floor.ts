import { Database } from "bun:sqlite";

/** The least that a compiled Bun program can do: `floor FILE` reads 20 tasks; `floor FILE TEXT` inserts a row. */
const [path, text] = process.argv.slice(2);
const db = new Database(path);
if (text) {
  db.run("pragma synchronous = full");
  console.log(JSON.stringify(db.query("insert into floor (text) values (?) returning id").get(text)));
} else {
  console.log(JSON.stringify(db.query("select * from tasks order by id desc limit 20").all()));
}
db.close();
