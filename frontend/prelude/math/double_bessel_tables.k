// Written by derive.py.

// j0(x) = p(64 - x^2) times x^2 - z^2 for each of its first three zeros z
__device__ real j0_near(real x) {
    real p = -0x1.ad77a20166aeap-122;
    p = mad(p, x, -0x1.00783ab3a4a8ep-112);
    p = mad(p, x, -0x1.d636f533ef7eap-103);
    p = mad(p, x, -0x1.4bec6483172b9p-93);
    p = mad(p, x, -0x1.9515c2b396653p-84);
    p = mad(p, x, -0x1.9f41116c00d11p-75);
    p = mad(p, x, -0x1.5fbeaae9d8984p-66);
    p = mad(p, x, -0x1.e1ba83acbc55ap-58);
    p = mad(p, x, -0x1.03593ccfbc27p-49);
    p = mad(p, x, -0x1.a72d1f96c0f9bp-42);
    p = mad(p, x, -0x1.f0d4db2dacbdap-35);
    p = mad(p, x, -0x1.841087c4cd243p-28);
    p = mad(p, x, -0x1.5ffb7247be2fcp-22);
    p = mad(p, x, -0x1.0f085bb52544cp-17);
    return p;
}

// Hankel's P for j0(x) is p(1 / x^2)
__device__ real j0_cosine(real x) {
    real p = -0x1.e4a4ff8d64e4bp13;
    p = mad(p, x, 0x1.89dfb12d3a72ap10);
    p = mad(p, x, -0x1.7e33568549e66p6);
    p = mad(p, x, 0x1.7efa84cca01f7p2);
    p = mad(p, x, -0x1.24f4877476d5ep-1);
    p = mad(p, x, 0x1.cb5f61bcd0a4cp-4);
    p = mad(p, x, -0x1.1fffffe34bfc5p-4);
    p = mad(p, x, 0x1.ffffffffffe45p-1);
    return p;
}

// Hankel's Q for j0(x) is p(1 / x^2) / x
__device__ real j0_sine(real x) {
    real p = -0x1.99007947e7205p11;
    p = mad(p, x, 0x1.51a810809081p8);
    p = mad(p, x, -0x1.661e627403bd7p4);
    p = mad(p, x, 0x1.b772eb0ff59b1p0);
    p = mad(p, x, -0x1.d10c6f7872d8ep-3);
    p = mad(p, x, 0x1.2bfff3ba9e18p-4);
    p = mad(p, x, -0x1.fffffffebd4bap-4);
    return p;
}

// y0(x) = 2 / pi (log(x) j0(x)) + p(x^2)
__device__ real y0_small(real x) {
    real p = -0x1.a97502d749134p-31;
    p = mad(p, x, 0x1.bcea9fe442f4cp-24);
    p = mad(p, x, -0x1.3e997d630ae08p-17);
    p = mad(p, x, 0x1.1a6206ba52b7ap-11);
    p = mad(p, x, -0x1.075b1bbf42c5ep-6);
    p = mad(p, x, 0x1.6bbcb410342ap-3);
    p = mad(p, x, -0x1.2e4d699cbd01fp-4);
    return p;
}

// y0(x) = p((x - 1) / (x + 1)) times x - z for each of its first three zeros z
__device__ real y0_near(real x) {
    real p = 0x1.8fa70d77ba955p-1;
    p = mad(p, x, 0x1.446295ca5cf2fp-1);
    p = mad(p, x, 0x1.8a16e4a9859dcp-6);
    p = mad(p, x, -0x1.3d4f350691dfap-10);
    p = mad(p, x, 0x1.afde566c7bc19p-4);
    p = mad(p, x, 0x1.aa2b630912b9bp-5);
    p = mad(p, x, -0x1.65578c173e8b7p-8);
    p = mad(p, x, -0x1.25c4a5a8304a1p-5);
    p = mad(p, x, -0x1.9fa51116590d8p-5);
    p = mad(p, x, -0x1.1604fb0b2a689p-4);
    p = mad(p, x, -0x1.2370935e90fa4p-4);
    p = mad(p, x, -0x1.39a195b106847p-4);
    p = mad(p, x, -0x1.18cfc925f1731p-4);
    p = mad(p, x, -0x1.0fc89e3b3d941p-4);
    p = mad(p, x, -0x1.a1e42e8840f48p-5);
    p = mad(p, x, -0x1.771372695e03bp-5);
    p = mad(p, x, -0x1.b516e31f1e17ap-6);
    p = mad(p, x, -0x1.7ac1b38775d6ap-6);
    p = mad(p, x, -0x1.4a108046709fbp-9);
    p = mad(p, x, -0x1.72b2885f2407dp-8);
    p = mad(p, x, 0x1.223afe94d7fbdp-6);
    p = mad(p, x, -0x1.00813c9044639p-8);
    p = mad(p, x, 0x1.7969b4567b3eap-5);
    return p;
}

// y0(x) = p((x - 5) / (x + 5)) times x - z for each of its first three zeros z
__device__ real y0_middle(real x) {
    real p = 0x1.c0799624403e6p9;
    p = mad(p, x, 0x1.33e1635cd8b5ap11);
    p = mad(p, x, 0x1.2da3a470ba78bp11);
    p = mad(p, x, 0x1.270b452baa9bbp8);
    p = mad(p, x, -0x1.a91b9f72289a1p10);
    p = mad(p, x, -0x1.112f2ec8e5a89p11);
    p = mad(p, x, -0x1.9d00d52cc41c2p10);
    p = mad(p, x, -0x1.d31d7a5358115p9);
    p = mad(p, x, -0x1.7836edfad37a8p8);
    p = mad(p, x, -0x1.9b648219b206ep4);
    p = mad(p, x, 0x1.1b30cde670b5cp7);
    p = mad(p, x, 0x1.5efa133aaa2b7p7);
    p = mad(p, x, 0x1.110d0e21b9e87p7);
    p = mad(p, x, 0x1.2f76525afff57p6);
    p = mad(p, x, 0x1.8b901107ac67dp4);
    p = mad(p, x, -0x1.49330bf0bb615p2);
    p = mad(p, x, -0x1.e7eb2b629d441p3);
    p = mad(p, x, -0x1.a5aa4ea76eb2cp3);
    p = mad(p, x, -0x1.b52df9e218cb6p2);
    p = mad(p, x, -0x1.6b439341a3e69p0);
    p = mad(p, x, 0x1.31cb784ac8647p0);
    p = mad(p, x, 0x1.72012936ca51fp0);
    p = mad(p, x, 0x1.64240ae026b3bp-1);
    p = mad(p, x, 0x1.96671ed801p-7);
    p = mad(p, x, -0x1.7433ef33de2c7p-3);
    p = mad(p, x, -0x1.59b894f6b8267p-4);
    p = mad(p, x, 0x1.1b0f89d9b3e0fp-5);
    return p;
}

// i0(x) = p(x^2)
__device__ real i0_near(real x) {
    real p = 0x1.488b95ddd0a26p-91;
    p = mad(p, x, 0x1.2f6599786244fp-82);
    p = mad(p, x, 0x1.6c045b169d809p-73);
    p = mad(p, x, 0x1.55d4b9a3033e6p-64);
    p = mad(p, x, 0x1.0b3395e3831b9p-55);
    p = mad(p, x, 0x1.522a16cd756c6p-47);
    p = mad(p, x, 0x1.522a4648360adp-39);
    p = mad(p, x, 0x1.02e85bf3a19b9p-31);
    p = mad(p, x, 0x1.2345678aa90a5p-24);
    p = mad(p, x, 0x1.c71c71c70d3cbp-18);
    p = mad(p, x, 0x1.c71c71c71cfadp-12);
    p = mad(p, x, 0x1.fffffffffffb2p-7);
    p = mad(p, x, 0x1.0000000000001p-2);
    p = mad(p, x, 0x1p0);
    return p;
}

// i0(x) = exp(x) / sqrt(x) p(12 / x - 1)
__device__ real i0_far(real x) {
    real p = 0x1.2a6737ee7668cp-29;
    p = mad(p, x, 0x1.2d98797fdfbfp-29);
    p = mad(p, x, -0x1.3b83b10393af7p-26);
    p = mad(p, x, -0x1.072db5eef5062p-26);
    p = mad(p, x, 0x1.36bf30378cd78p-24);
    p = mad(p, x, 0x1.92255f94f30c5p-25);
    p = mad(p, x, -0x1.7dbc6cae5dc9p-23);
    p = mad(p, x, -0x1.56c878f5d5431p-24);
    p = mad(p, x, 0x1.4c73e44cd2e03p-22);
    p = mad(p, x, 0x1.3f14894008562p-24);
    p = mad(p, x, -0x1.bfe7eb681735ep-22);
    p = mad(p, x, -0x1.58fd47740a1acp-27);
    p = mad(p, x, 0x1.fdb630e2c2bdap-22);
    p = mad(p, x, -0x1.65289125b5d9bp-24);
    p = mad(p, x, -0x1.135b4b280f142p-21);
    p = mad(p, x, 0x1.27b00da627c5ap-23);
    p = mad(p, x, 0x1.41fdcbc0c77f7p-21);
    p = mad(p, x, -0x1.16566022703d4p-25);
    p = mad(p, x, -0x1.8f354e69bdfdap-21);
    p = mad(p, x, -0x1.160bd12900fbp-21);
    p = mad(p, x, 0x1.84ddb3b7bc89ap-22);
    p = mad(p, x, 0x1.596c4a8683f0cp-20);
    p = mad(p, x, 0x1.57995c912f82fp-19);
    p = mad(p, x, 0x1.d1f050ee73d19p-18);
    p = mad(p, x, 0x1.0d39b15a6d5f2p-15);
    p = mad(p, x, 0x1.14c904e102bccp-12);
    p = mad(p, x, 0x1.2dee270f6786cp-8);
    p = mad(p, x, 0x1.9cfde3ab6c049p-2);
    return p;
}

// j1(x) = x p(64 - x^2) times x^2 - z^2 for each of its first three zeros z
__device__ real j1_near(real x) {
    real p = -0x1.d5dfa90f3e7aap-127;
    p = mad(p, x, -0x1.ce25b0bfba59ap-118);
    p = mad(p, x, -0x1.00abbc08cd169p-107);
    p = mad(p, x, -0x1.7c1867abcff4bp-98);
    p = mad(p, x, -0x1.f547ce8b59478p-89);
    p = mad(p, x, -0x1.16679ed002d85p-79);
    p = mad(p, x, -0x1.016cc429927f2p-70);
    p = mad(p, x, -0x1.841251bf4e0eep-62);
    p = mad(p, x, -0x1.d0a204b80cd3p-54);
    p = mad(p, x, -0x1.aacd7056381cdp-46);
    p = mad(p, x, -0x1.1e933c0b6cc9bp-38);
    p = mad(p, x, -0x1.05536251d4571p-31);
    p = mad(p, x, -0x1.1c7ab0bdd6b5dp-25);
    p = mad(p, x, -0x1.116b3f234c9bbp-20);
    return p;
}

// Hankel's P for j1(x) is p(1 / x^2)
__device__ real j1_cosine(real x) {
    real p = 0x1.088c01e698c32p14;
    p = mad(p, x, -0x1.b03371037344p10);
    p = mad(p, x, 0x1.a7ff8ba212d06p6);
    p = mad(p, x, -0x1.b25a325ae5172p2);
    p = mad(p, x, 0x1.5a3c908178e33p-1);
    p = mad(p, x, -0x1.274faa7c26d3p-3);
    p = mad(p, x, 0x1.dfffffe0fb329p-4);
    p = mad(p, x, 0x1.00000000000efp0);
    return p;
}

// Hankel's Q for j1(x) is p(1 / x^2) / x
__device__ real j1_sine(real x) {
    real p = 0x1.c0c829c7e71bfp11;
    p = mad(p, x, -0x1.74f74bcb1d928p8);
    p = mad(p, x, 0x1.915d965002c16p4);
    p = mad(p, x, -0x1.fb415b5554dep0);
    p = mad(p, x, 0x1.1c3378fdbf9p-2);
    p = mad(p, x, -0x1.a3fff2ae733d7p-4);
    p = mad(p, x, 0x1.7fffffffa8683p-2);
    return p;
}

// y1(x) = 2 / pi (log(x) j1(x) - 1 / x) + x p(x^2)
__device__ real y1_small(real x) {
    real p = 0x1.31710742833f7p-27;
    p = mad(p, x, -0x1.0a7738a785605p-20);
    p = mad(p, x, 0x1.2c7dbf8f65a2ap-14);
    p = mad(p, x, -0x1.835b9789181e7p-9);
    p = mad(p, x, 0x1.bd3975c75b385p-5);
    p = mad(p, x, -0x1.91866143cbc8ap-3);
    return p;
}

// y1(x) = p((x - 1) / (x + 1)) times x - z for each of its first three zeros z
__device__ real y1_near(real x) {
    real p = 0x1.430b97b467c22p-2;
    p = mad(p, x, 0x1.bd2ba1dc77b84p-4);
    p = mad(p, x, -0x1.48a0210f33de5p-3);
    p = mad(p, x, -0x1.5c3015cc26dd1p-3);
    p = mad(p, x, -0x1.7a349c7d14b98p-4);
    p = mad(p, x, -0x1.15b390d1ff2bap-3);
    p = mad(p, x, -0x1.fb6e7ca8419f1p-4);
    p = mad(p, x, -0x1.23bf8c7f5e5cap-3);
    p = mad(p, x, -0x1.b265715242021p-4);
    p = mad(p, x, -0x1.de6a3b086291fp-4);
    p = mad(p, x, -0x1.358d22f35adcap-4);
    p = mad(p, x, -0x1.5333d6a8fce46p-4);
    p = mad(p, x, -0x1.4b7c7e4baaac9p-5);
    p = mad(p, x, -0x1.8ec4f68545177p-5);
    p = mad(p, x, -0x1.265eba2954e4cp-7);
    p = mad(p, x, -0x1.5963add623472p-6);
    p = mad(p, x, 0x1.c4b4592b3795ap-7);
    p = mad(p, x, -0x1.ca4729cd3621p-9);
    p = mad(p, x, 0x1.a94e3f77e71b6p-6);
    p = mad(p, x, 0x1.d8ec2894cd335p-9);
    p = mad(p, x, 0x1.cda552896fd8bp-6);
    p = mad(p, x, 0x1.956f2bc3347fep-9);
    p = mad(p, x, 0x1.3dc01b6970567p-6);
    return p;
}

// y1(x) = p((x - 5) / (x + 5)) times x - z for each of its first three zeros z
__device__ real y1_middle(real x) {
    real p = -0x1.d82e02e275476p9;
    p = mad(p, x, -0x1.aa83050307dfdp11);
    p = mad(p, x, -0x1.5d071365974ffp12);
    p = mad(p, x, -0x1.58c35da06a4dbp12);
    p = mad(p, x, -0x1.ce37340a3b744p11);
    p = mad(p, x, -0x1.b10e4634daa3dp10);
    p = mad(p, x, -0x1.a09a51dc6fb91p8);
    p = mad(p, x, 0x1.08da618ecd96p8);
    p = mad(p, x, 0x1.0054f5f3a8c3dp9);
    p = mad(p, x, 0x1.eeb6871ed1c5cp8);
    p = mad(p, x, 0x1.5e85c4112abbbp8);
    p = mad(p, x, 0x1.722b4fa5dca6ap7);
    p = mad(p, x, 0x1.c8522c9a567cap5);
    p = mad(p, x, -0x1.fa5fb9d07322ap3);
    p = mad(p, x, -0x1.4a08f3d91f3fep5);
    p = mad(p, x, -0x1.2bea04d225648p5);
    p = mad(p, x, -0x1.65e557a48fc5fp4);
    p = mad(p, x, -0x1.fa290fd9b4249p2);
    p = mad(p, x, 0x1.87f79257a0be3p-1);
    p = mad(p, x, 0x1.c9d74f5d4f313p1);
    p = mad(p, x, 0x1.720d21c989463p1);
    p = mad(p, x, 0x1.32f5ca04e0489p0);
    p = mad(p, x, 0x1.e93d2dc3614e8p-7);
    p = mad(p, x, -0x1.5dd3eb832a582p-2);
    p = mad(p, x, -0x1.9578486ecd9f7p-3);
    p = mad(p, x, -0x1.a7ee7cb651cb2p-7);
    p = mad(p, x, 0x1.17b17d7286ed4p-5);
    return p;
}

// i1(x) = x p(x^2)
__device__ real i1_near(real x) {
    real p = 0x1.0b6e6787ccd44p-86;
    p = mad(p, x, 0x1.c6d53c401c9c7p-78);
    p = mad(p, x, 0x1.f48b9cb9f928cp-69);
    p = mad(p, x, 0x1.ab49ff484e265p-60);
    p = mad(p, x, 0x1.2c99fbc050932p-51);
    p = mad(p, x, 0x1.522a18e92e036p-43);
    p = mad(p, x, 0x1.27e4fd50fc55dp-35);
    p = mad(p, x, 0x1.845c89f228675p-28);
    p = mad(p, x, 0x1.6c16c16d08e1ep-21);
    p = mad(p, x, 0x1.c71c71c712973p-15);
    p = mad(p, x, 0x1.555555555587cp-9);
    p = mad(p, x, 0x1.fffffffffffeap-5);
    p = mad(p, x, 0x1p-1);
    return p;
}

// i1(x) = exp(x) / sqrt(x) p(12 / x - 1)
__device__ real i1_far(real x) {
    real p = -0x1.3efe184aa5109p-29;
    p = mad(p, x, -0x1.252a6baefbc84p-29);
    p = mad(p, x, 0x1.4fe20bc328822p-26);
    p = mad(p, x, 0x1.fc07cd3458b62p-27);
    p = mad(p, x, -0x1.493f79c32bfb4p-24);
    p = mad(p, x, -0x1.7f3bbf1355fecp-25);
    p = mad(p, x, 0x1.924ad0e54066fp-23);
    p = mad(p, x, 0x1.3dd27c95688abp-24);
    p = mad(p, x, -0x1.5c37a28fea3ep-22);
    p = mad(p, x, -0x1.0ed760466036fp-24);
    p = mad(p, x, 0x1.d1f9e357cc737p-22);
    p = mad(p, x, -0x1.fcfb884a8a10fp-28);
    p = mad(p, x, -0x1.0766350e737eap-21);
    p = mad(p, x, 0x1.cab527a1445ddp-24);
    p = mad(p, x, 0x1.1bc3a55d1e519p-21);
    p = mad(p, x, -0x1.67417fa6a9d7ep-23);
    p = mad(p, x, -0x1.4eb06ce75ba8ap-21);
    p = mad(p, x, 0x1.0f5b0752d6fd5p-24);
    p = mad(p, x, 0x1.aac76db50059fp-21);
    p = mad(p, x, 0x1.1a092df9d35bbp-21);
    p = mad(p, x, -0x1.ca86b14f96f27p-22);
    p = mad(p, x, -0x1.82100df9573c8p-20);
    p = mad(p, x, -0x1.88dc71a02e845p-19);
    p = mad(p, x, -0x1.19f03ebd2bd9cp-17);
    p = mad(p, x, -0x1.6553ef6e453e2p-15);
    p = mad(p, x, -0x1.b748789cbd209p-12);
    p = mad(p, x, -0x1.b0954c1fa3445p-7);
    p = mad(p, x, 0x1.8b640021ed0c8p-2);
    return p;
}
