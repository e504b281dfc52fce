// Prints and decodes the directories of a TIFF file with libtiff.
#include <stdlib.h>
#include <tiffio.h>

enum { MAX_DIRECTORIES = 16, MAX_PIECES = 256, MAX_PIXELS = 1 << 20 };
static uint32_t buffer[MAX_PIXELS];

static void decode(TIFF *tiff) {
    TIFFPrintDirectory(tiff, stdout, TIFFPRINT_STRIPS | TIFFPRINT_CURVES | TIFFPRINT_COLORMAP);
    int tiled = TIFFIsTiled(tiff);
    uint32_t pieces = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t piece = 0; piece < pieces && piece < MAX_PIECES; piece++)
        (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, piece, buffer, sizeof buffer);

    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if ((uint64_t)width * height <= MAX_PIXELS) TIFFReadRGBAImage(tiff, width, height, buffer, 0);
}

int main(int argc, char **argv) {
    TIFF *tiff = TIFFOpen(argv[1], "r");
    if (!tiff) return 1;
    toff_t exif = 0, gps = 0, child = 0, *children;
    uint16_t count;
    TIFFGetField(tiff, TIFFTAG_EXIFIFD, &exif);
    TIFFGetField(tiff, TIFFTAG_GPSIFD, &gps);
    if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &children) && count) child = children[0];

    int directories = 0;
    do decode(tiff);
    while (++directories < MAX_DIRECTORIES && TIFFReadDirectory(tiff));
    if (child && TIFFSetSubDirectory(tiff, child)) decode(tiff);
    if (exif && TIFFReadEXIFDirectory(tiff, exif)) TIFFPrintDirectory(tiff, stdout, 0);
    if (gps && TIFFReadGPSDirectory(tiff, gps)) TIFFPrintDirectory(tiff, stdout, 0);
}
