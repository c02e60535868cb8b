const { Decoder, schema } = require('@colyseus/schema');

exports.Board = schema({ moves: 'uint32', cells: { array: 'uint8' } });
exports.Decoder = Decoder; // For the load generator, which is outside these packages' folder.
