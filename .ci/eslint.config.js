import js from "@eslint/js";

// `tsc` knows the browser's names, so it is left to find those that are not defined.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
