declare module "*.sql" {
  const text: string;
  export default text;
}

declare module "*.css";

declare module "*.md" {
  const text: string;
  export default text;
}
