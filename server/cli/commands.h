// The commands. Each takes the arguments from its own name on, and returns an exit code.
#pragma once

int command_serve(int argc, char **argv);
int command_render(int argc, char **argv);
int command_inspect(int argc, char **argv);
int command_test(int argc, char **argv);
int command_info(int argc, char **argv);
int command_warm(int argc, char **argv);
int command_health(int argc, char **argv);
int command_worker(int argc, char **argv);
int command_reference(int argc, char **argv);
