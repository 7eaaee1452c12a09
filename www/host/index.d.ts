// In dist/, the library lies beside these scripts.
export * from "../../pkg/types/src/index.js";
