/** Trunk writes this module: it starts the Leptos page. */
export default function start(): Promise<unknown>;
