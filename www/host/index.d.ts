// In pkg/ and dist/, the library lies beside the scripts that are bundled from this folder.
export * from "crossmatch";
