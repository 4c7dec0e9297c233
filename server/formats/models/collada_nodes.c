#include "formats/models/collada_nodes.h"

#include <string.h>

#include <assimp/scene.h>

#include "formats/models/text.h"
#include "formats/models/xml.h"

// A <visual_scene>, a <node> or an <instance_node>.
typedef struct ColladaNode {
    struct ColladaNode *parent, *children, *next_sibling;
    const char *instanced; // what an instance refers to
    unsigned long line;
    bool is_being_measured;
    double count, height; // of its tree, once that is measured
} ColladaNode;

// Exporters reuse ids, and refer to names. Of the nodes that a word could mean, assimp takes the best.
typedef enum { MATCH_NONE, MATCH_NAME, MATCH_ID, MATCH_TOP_LEVEL_ID } Match;

typedef struct {
    ColladaNode *node;
    Match match;
} Meaning;

typedef struct {
    ColladaNode top, *open;
} Tree;

static Meaning *meaning_of(Loader *loader, const char *word)
{
    return loader_memo(loader, "Collada node", word_of(word), sizeof(Meaning));
}

static void offer(Xml *xml, const char *attribute, Meaning meaning)
{
    const char *word = xml_attribute(xml, attribute);
    Meaning *best = word ? meaning_of(xml->loader, word) : NULL;
    if (best && meaning.match > best->match)
        *best = meaning;
}

static bool is_node(const char *element)
{
    return !strcmp(element, "node") || !strcmp(element, "instance_node") || !strcmp(element, "visual_scene");
}

static void open_node(Xml *xml, const char *element)
{
    if (!is_node(element))
        return;
    Tree *tree = xml->context;
    ColladaNode *node = LOADER_SCRATCH(xml->loader, ColladaNode, 1), *parent = tree->open;
    *node = (ColladaNode){.parent = parent, .next_sibling = parent->children, .line = xml_line(xml)};
    tree->open = parent->children = node;
    if (strcmp(element, "instance_node") != 0) {
        offer(xml, "id", (Meaning){node, parent == &tree->top ? MATCH_TOP_LEVEL_ID : MATCH_ID});
        offer(xml, "name", (Meaning){node, MATCH_NAME});
        return;
    }
    const char *url = xml_attribute(xml, "url");
    if (url && url[0] == '#')
        node->instanced = arena_printf(&xml->loader->scratch, "%s", url + 1);
}

static void close_node(Xml *xml, const char *element)
{
    Tree *tree = xml->context;
    if (is_node(element))
        tree->open = tree->open->parent;
}

// Gives the node that is drawn in this one's place, if there is any.
static ColladaNode *resolve(Loader *loader, ColladaNode *node)
{
    ColladaNode *meant = node->instanced ? meaning_of(loader, node->instanced)->node : node;
    if (meant && meant->is_being_measured)
        loader_fail(loader, "line %lu: the node of line %lu is placed inside itself", node->line,
                    meant->line);
    return meant;
}

static void measure(Loader *loader, ColladaNode *node, double depth)
{
    loader_check_limit(loader, LIMIT_NODE_DEPTH, depth + node->height);
    if (node->count)
        return;
    node->is_being_measured = true;
    node->count = 1;
    for (ColladaNode *child = node->children; child; child = child->next_sibling) {
        ColladaNode *meant = resolve(loader, child);
        if (!meant)
            continue;
        measure(loader, meant, depth + 1);
        node->count += meant->count;
        node->height = MAX(node->height, meant->height + 1);
    }
    node->is_being_measured = false;
    loader_check_memory(loader, node->count * sizeof(struct aiNode));
}

void collada_check_nodes(Loader *loader, Bytes file)
{
    Tree tree = {.open = &tree.top};
    xml_skim(&(Xml){.loader = loader, .context = &tree, .start = open_node, .end = close_node}, file,
             "instance_node");
    for (ColladaNode *root = tree.top.children; root; root = root->next_sibling)
        measure(loader, root, 0);
}
