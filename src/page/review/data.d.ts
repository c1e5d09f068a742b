// What report.html defines for its scripts.
declare const games: Review[];
