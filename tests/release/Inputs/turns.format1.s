	.file	"kc"
	.text
	.p2align	4
	.type	kc.reverse,@function
kc.reverse:
	movl	8(%rsi), %eax
	movq	8(%rdi), %rcx
	movq	(%rsi), %rdx
	cmpl	$1, 20(%rsi)
	jne	.LBB0_1
	notl	%eax
	addl	16(%rdi), %eax
	movl	(%rcx,%rax,4), %eax
	movq	(%rdx), %rcx
	movl	%eax, (%rcx)
	xorl	%eax, %eax
	retq
.LBB0_1:
	movq	(%rdi), %rdi
	movq	(%rdi), %rdi
	leaq	(%rdi,%rax,4), %r8
	movq	%r8, (%rdx)
	movl	(%rdi,%rax,4), %edx
	movl	%edx, (%rcx,%rax,4)
	movq	$0, 24(%rsi)
	movl	$1, 20(%rsi)
	movl	$2, %eax
	retq
.Lfunc_end0:
	.size	kc.reverse, .Lfunc_end0-kc.reverse

	.type	kc_code_turns_reverse,@object
	.section	.data.rel.ro,"aw",@progbits
	.globl	kc_code_turns_reverse
	.p2align	4, 0x0
kc_code_turns_reverse:
	.long	1
	.long	1
	.quad	32
	.quad	16
	.quad	kc.reverse
	.size	kc_code_turns_reverse, 32

	.section	".note.GNU-stack","",@progbits
