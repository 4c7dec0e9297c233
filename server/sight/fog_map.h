// A fog-of-war map: the ground, and what is and was seen of it.
#pragma once

#include "sight/tables.h"
#include "sight/terrain.h"

typedef struct {
    CellSet visible;
    CellSet explored; // includes what is visible
} FogState;

// Everything in it belongs to one arena.
typedef struct {
    Grid grid;
    Shape2dList obstacles;
    CellSet blocked; // by an obstacle image; without one its words are NULL
    Terrain terrain;
    FogState current, previous;
} FogMap;

typedef enum { CELL_UNEXPLORED, CELL_EXPLORED, CELL_VISIBLE } CellState;

// Open, flat and unexplored.
FogMap fog_map_make(Grid grid, Arena *arena);

// Whether a step with these viewers is within LIMIT_VIEWERS, in which their trails count by their length.
bool fog_map_allows_viewers(const FogMap *map, ViewerList viewers, Place place);

// The current state becomes the previous one, the viewers' sight becomes visible, and exploration adds up.
void fog_map_step(FogMap *map, ViewerList viewers, Arena *arena);

// The state of the cell at a world x and z. Outside the bounds is unexplored.
CellState fog_state_at(const FogState *state, const Grid *grid, vec2s world);
