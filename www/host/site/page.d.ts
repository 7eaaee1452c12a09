/** Trunk writes this module: it starts the Leptos page. */
declare module "page" {
  export default function start(): Promise<unknown>;
}
