// Walks a font's character maps and names, and hints and renders its glyphs, with FreeType.
#include <ft2build.h>
#include <freetype/freetype.h>
#include <freetype/ftsnames.h>

enum { MAX_ITEMS = 64 };

static void walk_characters(FT_Face face) {
    FT_UInt glyph;
    FT_ULong code = FT_Get_First_Char(face, &glyph);
    for (int step = 0; glyph && step < MAX_ITEMS; step++) {
        FT_Get_Char_Index(face, code);
        code = FT_Get_Next_Char(face, code, &glyph);
    }
}

int main(int argc, char **argv) {
    FT_Library library;
    FT_Face face;
    if (FT_Init_FreeType(&library) || FT_New_Face(library, argv[1], 0, &face)) return 1;
    for (int map = 0; map < face->num_charmaps; map++)
        if (!FT_Set_Charmap(face, face->charmaps[map])) walk_characters(face);
    FT_SfntName record;
    for (FT_UInt index = 0; index < FT_Get_Sfnt_Name_Count(face); index++) FT_Get_Sfnt_Name(face, index, &record);
    FT_Get_Postscript_Name(face);

    FT_Set_Pixel_Sizes(face, 0, 16);
    for (int glyph = 0; glyph < face->num_glyphs && glyph < MAX_ITEMS; glyph++) {
        char name[64];
        FT_Vector kerning;
        FT_Load_Glyph(face, glyph, FT_LOAD_RENDER);
        FT_Get_Glyph_Name(face, glyph, name, sizeof name);
        FT_Get_Kerning(face, glyph, glyph + 1, FT_KERNING_DEFAULT, &kerning);
    }
}
